# Daily sales of 35 stores, and a three-day order. The catalogue names the country, the drivers and the groups.
sales: bakery
sales_horizon: 14
sales_cover: 3
