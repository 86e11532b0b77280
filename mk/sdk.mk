# The C SDK (sdk/c.md). $(BUILD)/sdk is laid out as an installed prefix, and can be used where it is.
PREFIX ?= /usr/local
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)
SDK_PUBLIC := services/police/police.h $(addprefix common/,service/service.h city/roads.h city/walls.h \
                city/barriers.h car_model.h geometry.h memory.h random.h sight.h)
# With all that they include.
SDK_HEADERS := $(sort $(filter %.h,$(shell $(CC) -MM -I. $(SDK_PUBLIC) 2>/dev/null)))
SDK_FILES := $(SDK_HEADERS:%=include/dragnet/%) lib/libdragnet.a lib/libdragnet-police.a \
             lib/pkgconfig/dragnet.pc lib/pkgconfig/dragnet-police.pc $(ENGINE_FILES)
C_EXAMPLES := $(BUILD)/examples/cutoff-police

.PHONY: sdk install-sdk uninstall-sdk
all test-needs: sdk $(C_EXAMPLES)
sdk: $(SDK_FILES:%=$(SDK)/%)

# Each is wrapped for C++ here, so that none can be forgotten.
$(SDK)/include/dragnet/%.h: %.h
	@mkdir -p $(@D)
	@{ printf '#ifdef __cplusplus\nextern "C" {\n#endif\n'; cat $<; printf '#ifdef __cplusplus\n}\n#endif\n'; } >$@

# A library is one object, in which only the names in its .names file stay visible. So the police has its own
# hidden copy of what it needs from common/. Section groups go, or a linker would keep only one copy of each.
$(BUILD)/public/dragnet.o: $(call objects_in,common services/sim services/npc services/players) \
                           $(call proto_objects,$(WIRE_PROTOS))
$(BUILD)/public/dragnet-police.o: $(call objects_in,services/police) $(COMMON)
$(BUILD)/public/%.o: $(BUILD)/public/%.names
	@$(CC) -r -nostdlib -o $@ $(filter %.o,$^) $(filter %.a,$^)
	@$(OBJCOPY) --remove-section=.group --wildcard --keep-global-symbols=$< $@

$(BUILD)/public/dragnet.names: $(SDK_HEADERS)
	@mkdir -p $(@D)
	@printf '#include "%s"\n' $^ | $(CC) -E -P -I. - | grep -oE '[A-Za-z_][A-Za-z_0-9]*' | sort -u >$@

$(BUILD)/public/dragnet-police.names: services/police/police.h
	@mkdir -p $(@D)
	@{ grep -oE 'police_[a-z_]+' $<; echo POLICE_SERVICE; } | sort -u >$@

$(SDK)/lib/lib%.a: $(BUILD)/public/%.o
	@mkdir -p $(@D)
	@rm -f $@ && $(AR) qcs $@ $<

$(SDK)/lib/pkgconfig/%.pc: sdk/%.pc.in $(BUILD)/flags
	@mkdir -p $(@D)
	@sed -e 's|@VERSION@|$(VERSION)|' -e 's|@LIBS@|$(strip $(SERVICE_LIBS) $(SANITIZERS))|' \
	     -e 's|@ENGINE_LIBS@|$(ENGINE_LIBS)|' -e 's|@SANITIZERS@|$(SANITIZERS)|' $< >$@

$(BUILD)/examples/%-police: $(BUILD)/obj/sdk/examples/%_police.o $(SDK)/lib/libdragnet-police.a \
                            $(SDK)/lib/libdragnet.a
	@mkdir -p $(@D)
	@$(LINK) $(SERVICE_LIBS)

install-sdk: sdk
	@for file in $(SDK_FILES); do install -D -m 644 "$(SDK)/$$file" "$(DESTDIR)$(PREFIX)/$$file" || exit; done
	@ln -sf $(ENGINE_SONAME) "$(DESTDIR)$(PREFIX)/lib/libdragnet-engine.so"

uninstall-sdk:
	@for file in $(SDK_FILES); do rm -f "$(DESTDIR)$(PREFIX)/$$file"; done
	@rm -rf "$(DESTDIR)$(PREFIX)/include/dragnet" "$(DESTDIR)$(PREFIX)/lib/libdragnet-engine.so"
