site_name: shop
