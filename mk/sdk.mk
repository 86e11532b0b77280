# The C SDK (sdk/c.md). $(BUILD)/sdk is laid out as an installed prefix, and can be used where it is.
PREFIX ?= /usr/local
SDK := $(BUILD)/sdk
POLICE_LIBRARY := $(BUILD)/libdragnet-police.a
SDK_PUBLIC := services/police/police.h $(addprefix common/,service/service.h city/roads.h city/walls.h \
                city/barriers.h car_model.h error.h memory.h random.h sight.h)
# With all that they include.
SDK_HEADERS := $(sort $(filter %.h,$(shell $(CC) -MM -I. $(SDK_PUBLIC) 2>/dev/null)))
SDK_FILES := $(SDK_HEADERS:%=include/dragnet/%) lib/libdragnet.a lib/libdragnet-police.a \
             lib/pkgconfig/dragnet.pc lib/pkgconfig/dragnet-police.pc
C_EXAMPLES := $(BUILD)/examples/cutoff-police

.PHONY: sdk install-sdk uninstall-sdk
all test-needs: sdk $(C_EXAMPLES)
sdk: $(SDK_FILES:%=$(SDK)/%)

$(POLICE_LIBRARY): $(call objects_in,services/police)

$(SDK)/include/dragnet/%.h: %.h
	@install -D -m 644 $< $@

$(SDK)/lib/lib%: $(BUILD)/lib%
	@install -D -m 644 $< $@

$(SDK)/lib/pkgconfig/%.pc: sdk/%.pc.in $(BUILD)/flags
	@mkdir -p $(@D)
	@sed -e 's|@VERSION@|$(VERSION)|' -e 's|@LIBS@|$(strip $(SERVICE_LIBS) $(SANITIZERS))|' $< >$@

$(BUILD)/examples/%-police: $(BUILD)/obj/sdk/examples/%_police.o $(POLICE_LIBRARY) $(COMMON)
	@mkdir -p $(@D)
	@$(LINK) $(SERVICE_LIBS)

install-sdk: sdk
	@for file in $(SDK_FILES); do install -D -m 644 "$(SDK)/$$file" "$(DESTDIR)$(PREFIX)/$$file" || exit; done

uninstall-sdk:
	@for file in $(SDK_FILES); do rm -f "$(DESTDIR)$(PREFIX)/$$file"; done
	@rm -rf "$(DESTDIR)$(PREFIX)/include/dragnet"
