# libdragnet-engine (docs/engine.md). mk/sdk.mk hides its insides, and installs it with the SDK.
ENGINE_SONAME := libdragnet-engine.so.0
ENGINE_LIBS := -lyaml -lexpat -larchive -lz -lprotobuf-c -lxxhash -lm
ENGINE_FILES := include/dragnet.h lib/libdragnet-engine.a lib/$(ENGINE_SONAME) lib/pkgconfig/dragnet-engine.pc

# OpenMP's runtime may exit, print and pin threads, so the library has the services' parallel loops as plain ones.
PARALLEL_SOURCES := $(shell grep -rl --include='*.c' 'pragma omp' services)
$(BUILD)/obj/serial/%.o: %.c $(BUILD)/flags | $(GENERATED)
	@mkdir -p $(@D)
	@$(CC) $(filter-out -fopenmp,$(ALL_CFLAGS)) -Wno-unknown-pragmas -Wno-unused -Wno-unused-parameter -MD -MP -c -o $@ $<

$(BUILD)/public/dragnet-engine.o: $(call objects_in,engine) $(PARALLEL_SOURCES:%.c=$(BUILD)/obj/serial/%.o) \
    $(filter-out $(PARALLEL_SOURCES:%.c=$(BUILD)/obj/%.o) %/police/variant.o,$(SERVICE_OBJECTS)) $(BUILD)/libengine-parts.a
# Only what the engine calls is taken from these.
$(BUILD)/libengine-parts.a: $(call objects_in,common orchestrator/inputs) $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard orchestrator/*.c)) \
                            $(call proto_objects,$(WIRE_PROTOS) $(MAP_PROTOS))

$(BUILD)/public/dragnet-engine.names:
	@mkdir -p $(@D)
	@echo 'dragnet_*' >$@

# A process such as conda's Python brings a libxxhash of its own, which may lack the _dispatch functions.
# The plain ones give the same hashes.
define link_shared
@mkdir -p $(@D)
@$(OBJCOPY) $$(nm -u $< | sed -n 's/.* \(XXH.*\)_dispatch$$/--redefine-sym=\1_dispatch=\1/p') $< $<.shared.o
@$(CC) -shared $(SANITIZERS) $(LDFLAGS) -Wl,--as-needed,-soname,$(@F) $(if $(SANITIZE),,-z defs) -o $@ $<.shared.o $(1)
endef

$(SDK)/lib/$(ENGINE_SONAME): $(BUILD)/public/dragnet-engine.o
	$(call link_shared,$(ENGINE_LIBS))
	@ln -sf $(@F) $(@D)/libdragnet-engine.so

$(SDK)/include/dragnet.h: engine/dragnet.h
	@install -D -m 644 $< $@
