# Format and lint for the C code. `make tidy FILES='common/*.c'` checks some files only.
C_FOLDERS := $(wildcard common services orchestrator engine tests sdk bench)
FILES ?= $(shell find $(C_FOLDERS) -name node_modules -prune -o -name '*.[ch]' -print)

.PHONY: lint format check-format check-includes tidy
# Other files in mk/ add the linters of their languages.
lint: check-format check-includes tidy

format:
	@clang-format -i $(FILES)

check-format:
	@clang-format --dry-run -Werror $(FILES)

check-includes:
	@/usr/bin/python3 scripts/check_includes.py .

tidy: $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(wildcard $(FILES))))

# The analyser's budget for one function is cut to a twentieth, which makes it five times as fast.
ANALYSER_BUDGET := -Xclang -analyzer-config -Xclang max-nodes=10000
# Tests get every check but that analyser, which would spend its time in Criterion's macros.
$(BUILD)/tidy/tests/%_test.ok: CHECKS := '--checks=-clang-analyzer-*'
$(BUILD)/tidy/%.ok: %.c $(BUILD)/obj/%.o .clang-tidy
	@mkdir -p $(@D)
	@clang-tidy --quiet $(CHECKS) $< -- $(SOURCE_FLAGS) $(ANALYSER_BUDGET) -fno-caret-diagnostics
	@touch $@
