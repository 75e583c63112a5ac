<?xml version="1.0"?>
<coverage>
  <packages><package name="shop"><classes>
    <class name="shop.Cart" filename="shop/Cart.java">
      <lines>
        <line number="5" hits="2" branch="true" condition-coverage="100% (2/2)"/>
        <line number="6" hits="1"/>
        <line number="8" hits="0"/>
        <line number="12" hits="1"/>
      </lines>
    </class>
  </classes></package></packages>
</coverage>
