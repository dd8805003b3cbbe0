# The Rust tests and lints, and the sample file that the C and C++ programs read.

TESTS += test-rust
LINTS += lint-rustfmt lint-clippy lint-rustdoc

.PHONY: test-rust lint-rustfmt lint-clippy lint-rustdoc

test-rust:
	$(CARGO) test --locked --no-fail-fast

lint-rustfmt:
	$(CARGO) fmt --all --check
	rustfmt --edition 2024 --check tests/install/consumers/*.rs

lint-clippy:
	$(CARGO) clippy --locked --workspace --all-targets --features jni -- -D warnings
	$(CARGO) clippy --locked -- -D warnings

lint-rustdoc:
	RUSTDOCFLAGS='-D warnings' $(CARGO) doc --locked --no-deps

$(SAMPLE): $(wildcard examples/write_sample.rs) | $(BUILD)
	$(CARGO) run --locked --quiet --example write_sample -- $@
