cases:
  first: {web: {b.test: {/name: first}}}
  second: {web: {b.test: {/name: second}}}
