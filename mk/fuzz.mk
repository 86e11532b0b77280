# libFuzzer under the sanitizers (tests/fuzz). `make fuzz` gives each target FUZZ_SECONDS, `make fuzz-stored` runs
# one, and `make test-fuzz` is a short, seeded pass. They need the packages of `scripts/setup clang fuzz`.
FUZZ_SECONDS ?= 600
FUZZ_LIMIT = -max_total_time=$(FUZZ_SECONDS)
FUZZ_TARGETS := scenario osm-xml osm-pbf request reply stored browser
FUZZERS := $(patsubst tests/fuzz/%_fuzzer.c,%-fuzzer,$(wildcard tests/fuzz/*_fuzzer.c))

.PHONY: fuzz fuzzers test-fuzz $(FUZZ_TARGETS:%=fuzz-%)
test-fuzz: FUZZ_LIMIT = -runs=600
fuzz test-fuzz: $(FUZZ_TARGETS:%=fuzz-%)

$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: fuzzers $(PROGRAMS)
	@tests/fuzz/run.sh $(BUILD) $* $(FUZZ_LIMIT)

# Clang's pointer-overflow check also reports a null pointer plus zero, which is how an empty array ends, and
# glibc's obstacks. gcc's does not, and stays on in `make test-sanitized`.
fuzzers:
	@$(MAKE) -s $(FUZZERS:%=$(BUILD)/fuzz/%) BUILD=$(BUILD)/fuzz CC=clang OPT=-O1 \
	    SANITIZE=fuzzer-no-link,address,undefined CFLAGS='-gline-tables-only -fno-sanitize=pointer-overflow'

# The rules parse nothing, and tracing their comparisons would take most of a fuzzer's time.
ifneq ($(findstring fuzzer,$(SANITIZE)),)
$(SERVICE_OBJECTS) $(call objects_in,common/driving): private ALL_CFLAGS += -fno-sanitize-coverage=trace-cmp
endif

# Calls that a fuzzer takes over.
$(BUILD)/scenario-fuzzer: WRAPPED := generate_city
$(BUILD)/stored-fuzzer: WRAPPED := cursor_open cursor_next
$(BUILD)/stored-fuzzer: $(call objects_in,orchestrator/commands)
$(BUILD)/request-fuzzer $(BUILD)/reply-fuzzer: WRAPPED := process_start process_has_ended frame_send envelope_receive
$(BUILD)/request-fuzzer $(BUILD)/reply-fuzzer: $(BUILD)/obj/tests/fuzz/wire.o

$(BUILD)/%-fuzzer: $(BUILD)/obj/tests/fuzz/%_fuzzer.o $(BUILD)/obj/tests/fuzz/fuzz.o $(SERVICE_OBJECTS) $(ORCHESTRATOR) $(COMMON)
	@$(LINK) -fsanitize=fuzzer $(WRAPPED:%=-Wl,--wrap=%) $(ORCHESTRATOR_LIBS)
