# Each target runs the task of the same name in tasks.py, which also works without make.
PYTHON ?= python3
TASKS := serve site test lint benchmarks lock

.PHONY: $(TASKS)
$(TASKS):
	$(PYTHON) tasks.py $@
