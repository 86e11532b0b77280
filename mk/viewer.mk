# Checks of the pages under viewer/. They need Node and Chromium, which the build does not.
NODE_MODULES := viewer/node_modules/.package-lock.json

.PHONY: format-viewer lint-viewer test-browser
format-viewer: $(NODE_MODULES)
	@cd viewer && npx prettier --log-level warn --write '**/*.{js,css}'

lint: lint-viewer
lint-viewer: $(NODE_MODULES)
	@cd viewer && npx prettier --log-level warn --check '**/*.{js,css}' && npx eslint --max-warnings 0 . && npx tsc

# `make test-browser FILTER='keyboard'` runs the tests with that in their name.
test-browser: $(NODE_MODULES) test-needs
	@cd viewer && $(TEST_ENVIRONMENT) timeout 1500 node --test --test-concurrency=1 --test-reporter=spec \
	    $(if $(FILTER),--test-name-pattern='$(FILTER)') tests/*.test.js

$(NODE_MODULES): viewer/package.json viewer/package-lock.json
	@scripts/setup browser
	@cd viewer && npm ci --no-audit --no-fund
