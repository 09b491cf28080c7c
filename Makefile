.PHONY: build install test lint demo generate bench clean

build:
	go build -o bin/parsetune ./cmd/parsetune

install:
	go install ./cmd/parsetune

test:
	go test ./...

lint:
	go vet ./...
	golangci-lint run
	mypy --strict --ignore-missing-imports --allow-subclassing-any --cache-dir .tools/mypy bench

demo: build
	rm -rf bin/demo-study
	bin/parsetune tune --demo --out bin/demo-study

generate:
	go generate ./...

# make bench TREEBANK=train.conllu [PYTHON=a-python-with-torch] [DEVICE=cuda]
PYTHON ?= python3
DEVICE ?= cpu
bench: build
	$(PYTHON) bench/compare.py bin/parsetune $(TREEBANK) --device $(DEVICE)

clean:
	rm -rf bin dist
