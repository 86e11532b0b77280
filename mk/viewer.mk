# Checks of the pages under viewer/. They need Node and Chromium, which the build does not.
NODE_MODULES := viewer/node_modules/.package-lock.json

.PHONY: lint-viewer test-browser
lint-viewer: $(NODE_MODULES)
	@cd viewer && npx eslint --max-warnings 0 . && npx tsc

# `make test-browser FILTER='keyboard'` runs the tests with that in their name.
test-browser: $(NODE_MODULES) $(PROGRAMS)
	@cd viewer && $(TEST_ENVIRONMENT) timeout 900 node --test --test-concurrency=1 --test-reporter=spec \
	    $(if $(FILTER),--test-name-pattern='$(FILTER)') tests/*.test.js

$(NODE_MODULES): viewer/package.json viewer/package-lock.json
	@scripts/setup browser
	@cd viewer && npm ci --no-audit --no-fund
