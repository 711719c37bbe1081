sales: hospital
sales_samples: 50
