module detail

go 1.26.0
