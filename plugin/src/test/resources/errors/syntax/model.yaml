entity: currency
columns:
	code: text
