// An https agent that reaches each host through CONNECT.
const http = require("http");
const https = require("https");
const tls = require("tls");

module.exports = class extends https.Agent {
  createConnection({host, port}, done) {
    http
      .request(process.env.https_proxy, {method: "CONNECT", path: `${host}:${port}`})
      .on("connect", (_, socket) => done(null, tls.connect({socket, servername: host})))
      .on("error", done)
      .end();
  }
};
