CARGO_TARGET_DIR ?= target
override CARGO_TARGET_DIR := $(abspath $(CARGO_TARGET_DIR))
export CARGO_TARGET_DIR
ifdef POSTERN_SPECS
override POSTERN_SPECS := $(abspath $(POSTERN_SPECS))
export POSTERN_SPECS
endif

# Cargo, with a toolchain at hand that can build the dashboard.
CARGO := infra/setup/with-wasm cargo
POSTERN := $(CARGO_TARGET_DIR)/debug/postern
RELEASE := $(CARGO_TARGET_DIR)/release
PARTS ?= compare round-trips scaling idle soak
BENCH := --manifest-path tests/bench/Cargo.toml

.PHONY: run install lint test chaos fuzz bench services

run:
	$(CARGO) build --locked --package postern
	exec "$(POSTERN)" serve

install:
	$(CARGO) install --locked --path crates/cli

.PHONY: dist
dist:
	$(CARGO) build --locked --release --package postern
	infra/release/pack "$(CARGO_TARGET_DIR)/release/postern" "$(CARGO_TARGET_DIR)/dist"

lint:
	cargo fmt --check
	cargo fmt --check $(BENCH)
	cargo fmt --check --manifest-path fuzz/Cargo.toml
	cargo clippy --locked --workspace --all-targets -- -D warnings
	cargo clippy --locked $(BENCH) --all-targets -- -D warnings

test: services
	$(CARGO) test --locked --workspace --no-fail-fast
	cd tests/clients && npm ci --no-audit --no-fund && POSTERN_BIN="$(POSTERN)" npm test
	cd tests/browser && npm ci --no-audit --no-fund && POSTERN_BIN="$(POSTERN)" npm test

fuzz:
	fuzz/run $(TARGETS)

chaos: export POSTERN_CHAOS_ROUNDS ?= 10
chaos: export POSTERN_CHAOS_SEED ?= $(shell date +%s)
chaos: services
	$(CARGO) test --locked --workspace --test system chaos:: -- --nocapture

bench: services
	cargo run --locked --release $(BENCH)
	$(CARGO) bench --locked --package postern --bench fleet
	$(CARGO) build --locked --release --package postern --package postern-load
	infra/setup/loopback-only "$(RELEASE)/postern-load" --postern "$(RELEASE)/postern" \
		$(if $(OPENCLAW),--openclaw "$(OPENCLAW)") $(PARTS)

services:
	infra/setup/test-packages
