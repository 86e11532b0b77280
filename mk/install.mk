# `make install`, `make uninstall` (both take PREFIX and DESTDIR) and `make deb`.
PREFIX ?= /usr/local
INSTALL_ROOT = $(DESTDIR)$(PREFIX)
MANUAL := README.md CHANGELOG.md $(wildcard docs/* proto/* sdk/*.md sdk/examples/*.* scenarios/*)
UNIT := lib/systemd/system/dragnet.service
COMPLETION := share/bash-completion/completions/dragnet

.PHONY: install uninstall deb test-package
install: $(PROGRAMS) $(BUILD)/dragnet.1 install-sdk
	install -D -m 755 -t "$(INSTALL_ROOT)/bin" $(PROGRAMS)
	install -D -m 644 -t "$(INSTALL_ROOT)/share/man/man1" $(BUILD)/dragnet.1
	install -D -m 644 packaging/completion.bash "$(INSTALL_ROOT)/$(COMPLETION)"
	sed 's|@PREFIX@|$(PREFIX)|' packaging/dragnet.service.in | install -D -m 644 /dev/stdin "$(INSTALL_ROOT)/$(UNIT)"
	@for file in $(MANUAL); do install -D -m 644 $$file "$(INSTALL_ROOT)/share/doc/dragnet/$$file" || exit; done

uninstall: uninstall-sdk
	for program in dragnet $(ROLES:%=dragnet-%); do rm -f "$(INSTALL_ROOT)/bin/$$program"; done
	rm -f "$(INSTALL_ROOT)/share/man/man1/dragnet.1" "$(INSTALL_ROOT)/$(COMPLETION)" "$(INSTALL_ROOT)/$(UNIT)"
	rm -rf "$(INSTALL_ROOT)/share/doc/dragnet"

test-needs: $(BUILD)/dragnet.1
$(BUILD)/dragnet.1: packaging/man-page.sh $(BUILD)/dragnet
	@$^ >$@

deb:
	@scripts/setup build
	@rm -rf $(BUILD)/package
	@$(MAKE) -s install PREFIX=/usr DESTDIR=$(abspath $(BUILD))/package/debian/dragnet
	@packaging/deb.sh $(BUILD) $(VERSION)

# Needs root: it installs the package, and removes it again.
test-package: deb
	@tests/release/package.sh $(abspath $(BUILD))/dragnet_$(VERSION)_*.deb
