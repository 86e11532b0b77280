# The same code built in other ways, each in a folder under $(BUILD).
ARM_LIBRARIES := $(abspath $(BUILD))/arm-libraries
ARM_LDFLAGS := -L$(ARM_LIBRARIES)/link \
               -Wl,-rpath-link=$(ARM_LIBRARIES)/usr/lib/aarch64-linux-gnu:$(ARM_LIBRARIES)/lib/aarch64-linux-gnu
# Debugging information changes no code, and takes a third of the time.
FLAVOUR_gcc-O0 := CC=gcc OPT=-O0 CFLAGS=-g0
FLAVOUR_clang-O3 := CC=clang OPT=-O3 CFLAGS=-g0
FLAVOUR_aarch64 := CC=aarch64-linux-gnu-gcc OPT=-O2 CFLAGS=-g0 LDFLAGS='$(ARM_LDFLAGS)'
FLAVOURS := gcc-O0 clang-O3 aarch64
# One build serves the suites and the short pass of the fuzzers. Clang's pointer-overflow check is off, as it
# also reports a null pointer plus zero, which is where an empty array ends, and glibc's obstacks.
FUZZABLE := CC=clang OPT=-O1 SANITIZE=fuzzer-no-link,address,undefined
FUZZABLE_CFLAGS := -gline-tables-only -fno-sanitize=pointer-overflow
SANITIZED := BUILD=$(BUILD)/sanitized $(FUZZABLE) CFLAGS='$(FUZZABLE_CFLAGS) -fno-sanitize-coverage=trace-cmp,stack-depth,indirect-calls'

.PHONY: programs test-portable test-sanitized $(FLAVOURS:%=flavour-%)
programs: $(PROGRAMS)

# Needs the packages of `scripts/setup clang arm`.
test-portable: $(PROGRAMS) $(FLAVOURS:%=flavour-%)
	@tests/release/same-digest.sh $(BUILD)

flavour-aarch64: $(BUILD)/arm-libraries/link/libpopt.so
$(FLAVOURS:%=flavour-%): flavour-%:
	@$(MAKE) -s programs BUILD=$(BUILD)/$* $(FLAVOUR_$*) DIGEST_ONLY=1

# No digest depends on these folders, so a build that is only compared saves the time of optimising them.
ifdef DIGEST_ONLY
$(call objects_in,$(addprefix orchestrator/,analysis cli store studies web)): private ALL_CFLAGS += -O0
endif

$(BUILD)/arm-libraries/link/libpopt.so:
	@scripts/arm-libraries $(ARM_LIBRARIES)

# The suite under AddressSanitizer and UndefinedBehaviorSanitizer, which must then fail on planted faults.
test-sanitized:
	@$(MAKE) -s $(SANITIZED) check
	@for fault in leak overflow; do \
	    if DRAGNET_PLANT=$$fault $(MAKE) -s $(SANITIZED) test-common FILTER='planted/*' >$(BUILD)/planted.log 2>&1 || \
	        ! grep -Eq 'LeakSanitizer|runtime error' $(BUILD)/planted.log; then \
	        echo "The planted $$fault did not fail the suite."; exit 1; \
	    fi; \
	done; echo "A planted leak and a planted overflow each failed the suite."
