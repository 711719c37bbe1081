# Weekly sales with prices and promotions. The catalogue names the drivers and the groups.
sales: orange-juice
