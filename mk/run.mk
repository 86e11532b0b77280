# The first things to try. Both do the set-up first. `make run ARGS='--seed 7'` passes flags on.
.PHONY: run play
run play: SCENARIO_ARGS = $(if $(filter play,$@),play --serve)
run play:
	@scripts/setup build
	@$(MAKE) all
	@$(BUILD)/dragnet run $(SCENARIO_ARGS) $(ARGS)
