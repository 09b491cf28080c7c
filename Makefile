.PHONY: build install test test-slurm lint demo generate bench bench-sampler bench-workers dist clean

build:
	go build -o bin/parsetune ./cmd/parsetune

install:
	go install ./cmd/parsetune

test:
	go test ./...

# Needs root, and Debian's slurm-wlm, munge and iproute2.
test-slurm:
	go test -count=1 -v -run '^TestSlurm' -exec $(CURDIR)/.ci/slurm-cluster ./cmd/parsetune

lint:
	go vet ./...
	golangci-lint run
	mypy --strict --ignore-missing-imports --allow-subclassing-any --cache-dir .tools/mypy $(shell git ls-files "*.py")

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

bench-sampler:
	go run ./bench/sampler -python $(PYTHON) -seeds 20

bench-workers:
	go test -run '^$$' -bench ManyWorkers -benchtime 1x ./study

# For another system: make dist GOOS=linux GOARCH=arm64 CC=aarch64-linux-gnu-gcc
DIST = parsetune-$(shell GOOS=$(GOOS) GOARCH=$(GOARCH) go env GOOS GOARCH | paste -sd- -)
dist:
	mkdir -p dist/$(DIST)
	CGO_ENABLED=1 go build -trimpath -ldflags=-s -o dist/$(DIST)/ ./cmd/parsetune
	cp -R README.md CHANGELOG.md LICENSE docs dist/$(DIST)/
	tar -C dist -czf dist/$(DIST).tar.gz $(DIST)

clean:
	rm -rf bin dist
