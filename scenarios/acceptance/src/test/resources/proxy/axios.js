// node axios.js URL [decode | tunnel]. Without a remedy, axios reads the proxy variables itself.
const axios = require("axios");
const Tunnel = require("./tunnel");

const [url, remedy] = process.argv.slice(2);
const {hostname, port, username, password} = new URL(process.env.http_proxy);
const auth = {username, password: decodeURIComponent(password)};
const remedies = {
  decode: {proxy: {protocol: "http", host: hostname, port, auth}},
  tunnel: {proxy: false, httpsAgent: new Tunnel()},
};

axios.get(url, remedies[remedy]).catch((error) => {
  console.error(error.message);
  process.exit(1);
});
