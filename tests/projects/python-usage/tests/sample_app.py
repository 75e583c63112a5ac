from shop import rates

COLOUR = rates.colour()
