// node lambda.js patient | retrying. Invokes the function of that name.
const fs = require("fs");
const {Lambda} = require("@aws-sdk/client-lambda");
const {NodeHttpHandler} = require("@aws-sdk/node-http-handler");
const Tunnel = require("./tunnel");

const name = process.argv[2];
const socketTimeout = name === "retrying" ? 1500 : undefined;
const lambda = new Lambda({
  region: "us-east-1",
  credentials: {accessKeyId: "id", secretAccessKey: "secret"},
  maxAttempts: 10,
  requestHandler: new NodeHttpHandler({httpsAgent: new Tunnel(), socketTimeout}),
});

// With no time-out the call hangs for ever, so the mock leaves a file once it has been cut off.
if (!socketTimeout) {
  setInterval(() => fs.existsSync("patient.cut") && process.exit(1), 20);
}
lambda.invoke({FunctionName: name}).then(() => process.exit(0));
