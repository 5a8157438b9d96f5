web:
  config.example.com:
    /currency: {text: EUR}
