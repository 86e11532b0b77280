# The benchmarks of docs/performance.md. `make bench PARTS='cars ab'` runs some of them, and AGAINST names the
# commit that the `ratios` are to.
.PHONY: bench
bench:
	@scripts/setup build bench
	@$(MAKE) $(PROGRAMS) python-sdk $(BUILD)/bench/floor $(BUILD)/bench/library
	@python3 -B -m bench --build $(BUILD) --maps $(DRAGNET_MAPS) $(if $(ROUNDS),--rounds $(ROUNDS)) \
		$(if $(AGAINST),--against '$(AGAINST)') --make 'CC=$(CC)' --make 'OPT=$(OPT)' --make 'CFLAGS=$(CFLAGS)' $(PARTS)

$(BUILD)/bench/floor: $(BUILD)/obj/bench/floor.o $(COMMON)
	@mkdir -p $(@D)
	@$(LINK) $(SERVICE_LIBS)

$(BUILD)/bench/library: $(BUILD)/obj/bench/library.o $(BUILD)/sdk/lib/libdragnet-engine.a
	@mkdir -p $(@D)
	@$(LINK) $(ENGINE_LIBS)
