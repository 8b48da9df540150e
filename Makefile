SHELL := bash
export PATH := $(CURDIR)/.tools/bin:$(CURDIR)/node_modules/.bin:$(PATH)
PORT ?= 8080

.PHONY: serve build test lint bench
.NOTPARALLEL:

serve:
	scripts/setup
	@echo "The playground will be at http://127.0.0.1:$(PORT)/"
	trunk serve --port $(PORT)

build:
	scripts/setup
	scripts/build-pkg
	if [ -e scripts/build-site ]; then scripts/build-site; fi

lint:
	scripts/setup test
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets --all-features -- -D warnings
	cargo clippy --locked --workspace --target wasm32-unknown-unknown -- -D warnings
	cargo clippy --locked -p kalman-api --tests --target wasm32-unknown-unknown -- -D warnings
	eslint --max-warnings 0 .

# The type check comes after the build, which writes the declarations that it reads.
test: export PATH := $(CURDIR)/.tools/venv-test/bin:$(PATH)
test: lint build
	tsc
	cargo test --locked --workspace
	scripts/test-wasm
	node --test --test-concurrency=1 $$(find tests -name '*.test.js' | sort)

bench:
	scripts/setup
	scripts/make-venv bench benches/peers/requirements.txt
	scripts/build-pkg
	node benches/bench.js .tools/venv-bench/bin/python
