module detail

go 1.27.0
