.PHONY: lint-launch
lint-launch: ## Check the launch files with ruff and mypy
	cd launch && ruff check . && ruff format --check . && mypy *.py
