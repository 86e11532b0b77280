# Builds the cluster. `make BUILD=DIR CC=clang OPT=-O0` builds another way, elsewhere.
# Sources are found by folder, so a new file needs no line here. The other targets are in mk/.
BUILD ?= build
OPT ?= -O3
VERSION := 0.1.0
ROLES := sim police npc players

MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc)
endif
.DELETE_ON_ERROR:
.SECONDARY:
.DEFAULT_GOAL := all

# Results must be the same bits everywhere, so no multiply and add may be fused. The two other
# flags change no result: they let loops with square roots and comparisons be vectorised.
EXACT_FLOATS := -ffp-contract=off -fno-math-errno -fno-trapping-math
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2 $(if $(WERROR),-Werror)
SANITIZERS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
SOURCE_FLAGS := -std=c17 -D_GNU_SOURCE -DDRAGNET_VERSION='"$(VERSION)"' -I. -isystem $(BUILD)/generated -fopenmp
ALL_CFLAGS := $(SOURCE_FLAGS) $(OPT) -g -fPIC -fno-semantic-interposition $(EXACT_FLOATS) $(WARNINGS) \
              $(SANITIZERS) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) -fopenmp $(SANITIZERS) $(LDFLAGS) -Wl,--as-needed -o $@ $(filter %.o,$^) $(filter %.a,$^)

SERVICE_LIBS := -lzmq -lprotobuf-c -lxxhash -lm
ORCHESTRATOR_LIBS := -lsqlite3 -lzstd -lyaml -ljansson -lexpat -larchive -lz -lgsl -lgslcblas -lcivetweb -lresolv -lpopt \
                     -pthread $(SERVICE_LIBS)

sources_in = $(sort $(shell find $(1) -name '*.c' ! -name main.c 2>/dev/null))
objects_in = $(patsubst %.c,$(BUILD)/obj/%.o,$(call sources_in,$(1)))
proto_objects = $(patsubst %.proto,$(BUILD)/obj/generated/%.pb-c.o,$(1))

WIRE_PROTOS := $(wildcard proto/*.proto)
MAP_PROTOS := $(wildcard orchestrator/inputs/maps/*.proto orchestrator/inputs/maps/*/*.proto)
GENERATED := $(patsubst %.proto,$(BUILD)/generated/%.pb-c.h,$(WIRE_PROTOS) $(MAP_PROTOS)) $(BUILD)/generated/viewer_files.h
SDK := $(BUILD)/sdk
COMMON := $(BUILD)/libdragnet.a
ORCHESTRATOR := $(BUILD)/liborchestrator.a
SERVICE_OBJECTS := $(call objects_in,services)
PROGRAMS := $(BUILD)/dragnet $(patsubst services/%/main.c,$(BUILD)/dragnet-%,$(wildcard services/*/main.c))

.PHONY: all clean
all: $(PROGRAMS)

clean:
	rm -rf $(BUILD)

$(BUILD)/dragnet: $(BUILD)/obj/orchestrator/cli/main.o $(call objects_in,orchestrator/cli) $(ORCHESTRATOR) $(COMMON)
	@$(LINK) $(ORCHESTRATOR_LIBS)

define service_rule
$(BUILD)/dragnet-$(1): $(BUILD)/obj/services/$(1)/main.o $(call objects_in,services/$(1)) $(COMMON)
	@$$(LINK) $(SERVICE_LIBS)
endef
$(foreach role,$(ROLES),$(eval $(call service_rule,$(role))))

$(COMMON): $(call objects_in,common) $(call proto_objects,$(WIRE_PROTOS))
$(ORCHESTRATOR): $(call objects_in,orchestrator) $(call proto_objects,$(MAP_PROTOS))
$(BUILD)/%.a:
	@rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/obj/%.o: %.c $(BUILD)/flags | $(GENERATED)
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(CC) $(ALL_CFLAGS) -MD -MP -c -o $@ $<

$(BUILD)/obj/generated/%.o: $(BUILD)/generated/%.c $(BUILD)/flags | $(GENERATED)
	@mkdir -p $(@D)
	@$(CC) $(ALL_CFLAGS) -w -c -o $@ $<

$(BUILD)/generated/%.pb-c.c $(BUILD)/generated/%.pb-c.h: %.proto
	@mkdir -p $(BUILD)/generated
	@protoc-c --c_out=$(BUILD)/generated $<

# The styles and modules of the pages, as a list for orchestrator/web/report/assets.c. types.js has only comments.
VIEWER_FILES := $(sort $(filter-out viewer/tests/% viewer/node_modules/% %/types.js,$(wildcard viewer/*/*.js viewer/*/*.css)))
VIEWER_LIST := $(foreach file,$(VIEWER_FILES),X($(subst -,_,$(subst .,_,$(subst /,_,$(file)))), "$(file)"))
$(BUILD)/generated/viewer_files.h: always
	@mkdir -p $(@D)
	@list='#define VIEWER_FILES(X) $(VIEWER_LIST)'; echo "$$list" | cmp -s - $@ || echo "$$list" >$@

# A file named *assets.c embeds these (orchestrator/embed.h), which the compiler does not report.
$(filter %assets.o,$(call objects_in,orchestrator)): \
	$(shell find viewer scenarios -name node_modules -prune -o -type f -print 2>/dev/null)

# Rewritten only when the compiler or its flags change, which then rebuilds everything.
.PHONY: always
$(BUILD)/flags: always
	@mkdir -p $(@D)
	@echo '$(CC) $(ALL_CFLAGS)' | cmp -s - $@ || echo '$(CC) $(ALL_CFLAGS)' >$@

include $(sort $(wildcard mk/*.mk))
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
