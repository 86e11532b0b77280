# The Python SDK (sdk/python.md), built into the same prefix as the C SDK, and the linters of all Python.
PYTHON_HOME := lib/python3/dist-packages
PYTHON_SDK := $(BUILD)/sdk/$(PYTHON_HOME)/dragnet
PYTHON_FILES := $(notdir $(wildcard sdk/python/dragnet/*.py)) py.typed _wire.desc _wire.pyi _client_wire.desc _client_wire.pyi
STOCK_LIBRARY := lib/libdragnet-stock.so.0
PYTHON_TYPED := $(filter-out %_wire.py,$(filter %.py %.pyi,$(PYTHON_FILES)))

.PHONY: python-sdk install-python uninstall-python test-examples lint-python
all test-needs: python-sdk
install: install-python
uninstall: uninstall-python
lint: lint-python

python-sdk: $(PYTHON_FILES:%=$(PYTHON_SDK)/%) $(BUILD)/dragnet-python $(SDK)/$(STOCK_LIBRARY) $(SDK)/lib/$(ENGINE_SONAME)

$(BUILD)/public/dragnet-stock.o: $(call objects_in,sdk/stock services/police services/players) \
                                 $(BUILD)/obj/engine/observation.o $(COMMON)
$(BUILD)/public/dragnet-stock.names:
	@mkdir -p $(@D)
	@echo 'stock_*' >$@

$(SDK)/$(STOCK_LIBRARY): $(BUILD)/public/dragnet-stock.o
	$(call link_shared,-fopenmp $(SERVICE_LIBS))

$(PYTHON_SDK)/_wire.desc $(PYTHON_SDK)/_wire.pyi &: proto/dragnet.proto
	@mkdir -p $(@D)
	@protoc -Iproto --descriptor_set_out=$(@D)/_wire.desc --pyi_out=$(@D) $<
	@mv $(@D)/dragnet_pb2.pyi $(@D)/_wire.pyi

$(PYTHON_SDK)/_client_wire.desc $(PYTHON_SDK)/_client_wire.pyi &: proto/client.proto
	@mkdir -p $(@D)
	@protoc -Iproto --descriptor_set_out=$(@D)/_client_wire.desc --pyi_out=$(@D) $<
	@mv $(@D)/client_pb2.pyi $(@D)/_client_wire.pyi

$(PYTHON_SDK)/%: sdk/python/dragnet/%
	@install -D -m 644 $< $@

$(BUILD)/dragnet-python: sdk/dragnet-python
	@install -D -m 755 $< $(BUILD)/sdk/bin/dragnet-python
	@ln -sf sdk/bin/dragnet-python $@

install-python: python-sdk
	@install -D -m 755 -t "$(DESTDIR)$(PREFIX)/bin" sdk/dragnet-python
	@install -D -m 644 $(SDK)/$(STOCK_LIBRARY) "$(DESTDIR)$(PREFIX)/$(STOCK_LIBRARY)"
	@install -D -m 644 -t "$(DESTDIR)$(PREFIX)/$(PYTHON_HOME)/dragnet" $(PYTHON_FILES:%=$(PYTHON_SDK)/%)

uninstall-python:
	@rm -rf "$(DESTDIR)$(PREFIX)/bin/dragnet-python" "$(DESTDIR)$(PREFIX)/$(PYTHON_HOME)/dragnet" \
	    "$(DESTDIR)$(PREFIX)/$(STOCK_LIBRARY)"

test-examples: $(PROGRAMS) python-sdk
	@$(TEST_ENVIRONMENT) timeout 1500 tests/sdk/examples.sh

# The SDK is checked as built, for the type hints of its messages are generated.
lint-python: python-sdk
	@/usr/bin/python3 -m flake8 $(wildcard bench packaging scripts sdk tests)
	@/usr/bin/python3 -m mypy --cache-dir $(BUILD)/mypy $(PYTHON_TYPED:%=$(PYTHON_SDK)/%) sdk/python/setup.py \
	    $(wildcard sdk/examples/*.py scripts/*.py) bench $(wildcard tests/orchestrator/analysis/checker/*.py)
