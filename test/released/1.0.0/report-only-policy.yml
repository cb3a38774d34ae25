fail-on: never
