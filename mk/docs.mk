# The page of the manual that is written from the source. A test checks that it is current.
.PHONY: docs
docs: $(PROGRAMS)
	@$(BUILD)/dragnet settings --markdown >$(BUILD)/settings.md && mv $(BUILD)/settings.md docs/settings.md
