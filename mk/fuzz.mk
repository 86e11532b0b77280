# libFuzzer under the sanitizers (tests/fuzz). `make fuzz` gives each target FUZZ_SECONDS, `make fuzz-stored` runs
# one, and `make test-fuzz` is a short, seeded pass. They need the packages of `scripts/setup clang fuzz`.
FUZZ_SECONDS ?= 600
FUZZ_TARGETS := scenario osm-xml osm-pbf request reply stored control browser client
FUZZERS := $(patsubst tests/fuzz/%_fuzzer.c,%-fuzzer,$(wildcard tests/fuzz/*_fuzzer.c))

.PHONY: fuzz fuzzers deep-fuzzers test-fuzz $(FUZZ_TARGETS:%=fuzz-%)
fuzzers: $(FUZZERS:%=$(BUILD)/%) $(PROGRAMS)

test-fuzz:
	@$(MAKE) -s fuzzers $(SANITIZED)
	@for target in $(FUZZ_TARGETS); do tests/fuzz/run.sh $(BUILD)/sanitized $$target -runs=500 || exit; done

fuzz: $(FUZZ_TARGETS:%=fuzz-%)
$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: deep-fuzzers
	@tests/fuzz/run.sh $(BUILD)/fuzz $* -max_total_time=$(FUZZ_SECONDS)

# These also trace comparisons, which shows them the values that a parser looks for.
deep-fuzzers:
	@$(MAKE) -s fuzzers BUILD=$(BUILD)/fuzz $(FUZZABLE) CFLAGS='$(FUZZABLE_CFLAGS)'

# The rules parse nothing, and tracing their comparisons would take most of a fuzzer's time.
ifneq ($(findstring fuzzer,$(SANITIZE)),)
$(SERVICE_OBJECTS) $(call objects_in,common/driving): private ALL_CFLAGS += -fno-sanitize-coverage=trace-cmp
endif

# Calls that a fuzzer takes over.
$(BUILD)/scenario-fuzzer: WRAPPED := generate_city
$(BUILD)/stored-fuzzer: WRAPPED := cursor_open cursor_next
$(BUILD)/stored-fuzzer: $(call objects_in,orchestrator/cli)
$(BUILD)/request-fuzzer $(BUILD)/reply-fuzzer: WRAPPED := process_start process_has_ended frame_send envelope_receive
$(BUILD)/request-fuzzer $(BUILD)/reply-fuzzer: $(BUILD)/obj/tests/fuzz/wire.o

$(BUILD)/%-fuzzer: $(BUILD)/obj/tests/fuzz/%_fuzzer.o $(BUILD)/obj/tests/fuzz/fuzz.o $(SERVICE_OBJECTS) $(ORCHESTRATOR) $(COMMON)
	@$(LINK) -fsanitize=fuzzer $(WRAPPED:%=-Wl,--wrap=%) $(ORCHESTRATOR_LIBS)
