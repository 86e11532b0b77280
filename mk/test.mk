# The tests mirror the tree. Each of these folders is one Criterion program:
# `make test-police` runs one, and `make test-police FILTER='sight/*'` a part of it.
SUITE_FOLDERS := tests/common $(wildcard tests/services/* tests/orchestrator/*) tests/engine tests/sdk tests/release
SUITES := $(notdir $(SUITE_FOLDERS))
# Services with planted faults and the like, one program a file.
TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/programs/*.c))
TEST_SUPPORT := $(BUILD)/libtestsupport.a
# OpenStreetMap extracts, which are not part of the project. Tests that need one skip without it.
DRAGNET_MAPS ?= ../shared/maps
# A sanitized library links only with the compiler that built it.
TEST_CXX := $(if $(findstring clang,$(CC)),clang++,$(CXX))
# Criterion lets a leak or undefined behaviour pass unless the sanitizers abort.
TEST_ENVIRONMENT := PATH="$(abspath $(BUILD)):$(abspath $(BUILD))/tests/programs:$$PATH" \
                    DRAGNET_BUILD=$(abspath $(BUILD)) DRAGNET_MAKE_BUILD=$(BUILD) CC=$(CC) CXX=$(TEST_CXX) \
                    DRAGNET_SOURCE=$(CURDIR) DRAGNET_MAPS=$(abspath $(DRAGNET_MAPS)) \
                    ASAN_OPTIONS=abort_on_error=1:quarantine_size_mb=8:malloc_context_size=8 \
                    UBSAN_OPTIONS=halt_on_error=1:abort_on_error=1:print_stacktrace=1

.PHONY: test check test-needs $(SUITES:%=test-%)
test:
	@scripts/setup build test
	@$(MAKE) check

# The tests without the set-up. Suites run one after another: Criterion fills the cores itself.
check: test-needs $(SUITES:%=$(BUILD)/tests/%-suite)
	@failed=; for suite in $(SUITES); do \
	    echo "$$suite"; \
	    $(TEST_ENVIRONMENT) timeout 900 $(BUILD)/tests/$$suite-suite $(if $(FILTER),--filter '$(FILTER)') || \
	        failed="$$failed $$suite"; \
	done; [ -z "$$failed" ] || { echo "Failed:$$failed"; exit 1; }

# What the suites run. Other files in mk/ add to it.
test-needs: $(PROGRAMS) $(TEST_PROGRAMS)

define suite_rule
$(BUILD)/tests/$(1)-suite: $(call objects_in,$(2)) $(BUILD)/obj/tests/support/leaks.o $(SERVICE_OBJECTS) \
                           $(TEST_SUPPORT) $(ORCHESTRATOR) $(COMMON)
	@mkdir -p $$(@D)
	@$$(LINK) -lcriterion $(ORCHESTRATOR_LIBS)
test-$(1): $(BUILD)/tests/$(1)-suite test-needs
	@$$(TEST_ENVIRONMENT) timeout 900 $$< $$(if $$(FILTER),--filter '$$(FILTER)')
endef
$(foreach folder,$(SUITE_FOLDERS),$(eval $(call suite_rule,$(notdir $(folder)),$(folder))))

# Criterion's macros make tests slow to optimise, and they have little work of their own.
$(BUILD)/obj/tests/%_test.o: private ALL_CFLAGS += -O0 $(if $(SANITIZE),-DDRAGNET_SANITIZED)

$(TEST_SUPPORT): $(call objects_in,tests/support engine)

$(BUILD)/tests/programs/%: $(BUILD)/obj/tests/programs/%.o $(SERVICE_OBJECTS) $(COMMON)
	@mkdir -p $(@D)
	@$(LINK) $(SERVICE_LIBS)

# Needs root, and the packages of `scripts/setup network`.
.PHONY: test-slurm
test-slurm: $(PROGRAMS)
	@$(TEST_ENVIRONMENT) timeout 300 tests/slurm/two-nodes.sh tests/slurm/experiments.sh

# Records the services' hashes, after a change that is meant to alter them.
.PHONY: golden
golden: $(PROGRAMS)
	@rm -rf $(BUILD)/golden && mkdir $(BUILD)/golden
	@cd $(BUILD)/golden && PATH="$(abspath $(BUILD)):$$PATH" $(CURDIR)/tests/release/golden.sh >golden.txt
	@cp $(BUILD)/golden/golden.txt tests/release
