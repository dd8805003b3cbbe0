# The C header, the bitmap example and the ranges benchmark.

LINTS += lint-header

.PHONY: header lint-header

header:
	ROWSIFT_WRITE_HEADER=1 $(CARGO) test --locked --quiet --test header

lint-header:
	$(CARGO) test --locked --quiet --test header
