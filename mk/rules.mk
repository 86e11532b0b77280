# Checks the rules over many seeds, on the generated city and three real ones (docs/checking.md).
SEEDS ?= 200
PLACES ?= 2
BUDGET ?= 1000
SURVEY_MAPS ?= city $(addprefix $(DRAGNET_MAPS)/,london.osm.pbf manhattan.osm.pbf monaco.osm.pbf)

.PHONY: check-rules
check-rules: $(PROGRAMS)
	@$(TEST_ENVIRONMENT) tests/orchestrator/analysis/checker/survey.py --seeds $(SEEDS) --jobs $(shell nproc) $(SURVEY_MAPS)
	@$(TEST_ENVIRONMENT) tests/orchestrator/analysis/checker/stay_put.py --places $(PLACES) --jobs $(shell nproc) $(SURVEY_MAPS)

# Probes the stock police on the same maps, and measures how soon a probe finds planted weaknesses (docs/probe.md).
.PHONY: check-probe
check-probe: $(PROGRAMS) $(BUILD)/tests/programs/npc_stays_in_cars
	@$(TEST_ENVIRONMENT) tests/orchestrator/studies/probe/stock.sh $(BUILD)/probes $(BUDGET) $(SURVEY_MAPS)
	@$(TEST_ENVIRONMENT) tests/orchestrator/studies/probe/planted.py

# Measures how well units drive (docs/driving.md).
.PHONY: check-driving
check-driving: $(PROGRAMS)
	@$(TEST_ENVIRONMENT) tests/services/npc/chaser/driving_survey.py $(SURVEY_MAPS)
