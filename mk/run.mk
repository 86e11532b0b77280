# The first things to try. Both do the set-up first. `make run ARGS='--seed 7'` passes flags on.
.PHONY: run play
run play: SCENARIO_ARGS = $(if $(filter play,$@),play --serve)
run play:
	@scripts/setup build
	@$(MAKE) all
	@$(BUILD)/dragnet run $(SCENARIO_ARGS) $(ARGS)

# Remakes the tests' stored run. Once a format is released its fixture must stay as it is: it is there to
# show that old runs still open.
FIXTURE := tests/store/format1
.PHONY: fixture
fixture: $(PROGRAMS)
	@rm -rf $(BUILD)/fixture && mkdir $(BUILD)/fixture && cp $(FIXTURE)/scenario.yaml $(BUILD)/fixture
	@cd $(BUILD)/fixture && export PATH="$(abspath $(BUILD)):$$PATH" && \
	    dragnet run scenario.yaml --frame-rate 6 --no-report --out run >/dev/null && \
	    sqlite3 run/run.db 'PRAGMA page_size = 512; VACUUM' && $(CURDIR)/$(FIXTURE)/read.sh run >expected.txt
	@cp $(BUILD)/fixture/run/run.db $(BUILD)/fixture/expected.txt $(FIXTURE)
