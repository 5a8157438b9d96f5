web:
  config.test: {/boot: {text: ready}}
