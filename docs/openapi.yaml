openapi: 3.0.3
info:
  title: proxyproof control API
  version: "1"
  description: Drives and questions a lab that `proxyproof serve` runs.
servers:
  - url: http://127.0.0.1:3129
security:
  - token: []

paths:
  /:
    get:
      operationId: livePage
      summary: The live page. It holds no data, and reads the token from the URL's fragment.
      security: []
      responses:
        "200":
          description: The page.
          content: {text/html: {schema: {type: string}}}

  /v1/health:
    get:
      operationId: health
      summary: Whether the lab is ready and recording. Without the token, only `status`.
      security: [{}, {token: []}]
      responses:
        "200": {$ref: "#/components/responses/Health"}
        default: {$ref: "#/components/responses/Error"}

  /v1/ca:
    get:
      operationId: labCa
      summary: The CA that signs the simulated hosts.
      responses:
        "200": {$ref: "#/components/responses/Certificate"}
        default: {$ref: "#/components/responses/Error"}

  /v1/ca/corporate:
    get:
      operationId: corporateCa
      summary: The CA that signs what the proxy intercepts.
      responses:
        "200": {$ref: "#/components/responses/Certificate"}
        default: {$ref: "#/components/responses/Error"}

  /v1/environment:
    get:
      operationId: environment
      summary: The variables that clients must set, and the files that they name.
      responses:
        "200":
          description: The settings. The proxy's URL has its password.
          content:
            application/json:
              schema:
                type: object
                required: [variables, command, files]
                properties:
                  variables: {type: object, additionalProperties: {type: string}}
                  command:
                    description: The scenario's `run.command`, expanded.
                    type: array
                    items: {type: string}
                  files:
                    description: Content by the path that the variables use.
                    type: object
                    additionalProperties: {type: string, format: byte}
        default: {$ref: "#/components/responses/Error"}

  /v1/journal:
    get:
      operationId: journalPage
      summary: One page of the journal, once all that clients have sent is in it.
      parameters:
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/client"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/route"
        - $ref: "#/components/parameters/host"
        - $ref: "#/components/parameters/outcome"
      responses:
        "200":
          description: A page. More follow while `next` is below `last`.
          content:
            application/json:
              schema:
                type: object
                required: [journal, entries, next, last]
                properties:
                  journal: {$ref: "#/components/schemas/JournalId"}
                  entries: {type: array, items: {$ref: "#/components/schemas/Entry"}}
                  next: {type: integer, format: int64, description: The next page's `after`.}
                  last: {type: integer, format: int64, description: The newest entry's `seq`.}
        default: {$ref: "#/components/responses/Error"}

  /v1/journal/stream:
    get:
      operationId: journalStream
      summary: The journal as JSON lines, once all that clients have sent is in it.
      parameters:
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/follow"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/client"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/route"
        - $ref: "#/components/parameters/host"
        - $ref: "#/components/parameters/outcome"
      responses:
        "200":
          description: One entry a line. A follower gets an empty line after 15 quiet seconds.
          headers:
            Proxyproof-Last:
              description: The newest entry's `seq` when the answer began.
              schema: {type: integer, format: int64}
          content: {application/x-ndjson: {schema: {$ref: "#/components/schemas/Entry"}}}
        default: {$ref: "#/components/responses/Error"}

  /v1/checkpoint:
    post:
      operationId: checkpoint
      summary: Marks a point in the journal. All that clients have sent so far is before it.
      parameters:
        - $ref: "#/components/parameters/name"
      responses:
        "200":
          description: The point. Give its `seq` as `after` or as `since`.
          content:
            application/json:
              schema:
                type: object
                required: [seq, time]
                properties:
                  seq: {type: integer, format: int64}
                  time: {type: string, format: date-time}
        default: {$ref: "#/components/responses/Error"}

  /v1/verdict:
    get:
      operationId: verdict
      summary: The verdict so far, by the lab's own scenario.
      parameters:
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/client"
      responses:
        "200": {$ref: "#/components/responses/Verdict"}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: verdictWith
      summary: The verdict so far, with keys such as `expect` laid over the scenario for this call.
      parameters:
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/client"
      requestBody: {$ref: "#/components/requestBodies/Keys"}
      responses:
        "200": {$ref: "#/components/responses/Verdict"}
        default: {$ref: "#/components/responses/Error"}

  /v1/report:
    get:
      operationId: report
      summary: What the live page shows. Its form belongs to the page, and may change.
      responses:
        "200":
          description: The verdict, the routes, and the latest and the cited entries as rows.
          content: {application/json: {schema: {type: object}}}
        default: {$ref: "#/components/responses/Error"}

  /v1/reset:
    post:
      operationId: reset
      summary: Cuts connections, deletes stored objects and begins a new journal.
      description: The scenario is again the one that the lab started with, under the body's keys.
      requestBody: {$ref: "#/components/requestBodies/Keys"}
      responses:
        "200": {$ref: "#/components/responses/Health"}
        default: {$ref: "#/components/responses/Error"}

  /v1/scenario:
    post:
      operationId: update
      summary: Lays keys over the running scenario. Maps merge, and lists replace.
      requestBody: {$ref: "#/components/requestBodies/Keys"}
      responses:
        "200": {$ref: "#/components/responses/Health"}
        default: {$ref: "#/components/responses/Error"}

  /v1/metadata:
    get:
      operationId: metadata
      summary: The keys under the scenario's `cloud`.
      responses:
        "200": {$ref: "#/components/responses/Metadata"}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: updateMetadata
      summary: Lays keys, such as `userData`, over the scenario's `cloud`.
      requestBody: {$ref: "#/components/requestBodies/Keys"}
      responses:
        "200": {$ref: "#/components/responses/Metadata"}
        default: {$ref: "#/components/responses/Error"}

  /v1/faults:
    get:
      operationId: faults
      summary: The scenario's `faults`.
      responses:
        "200": {$ref: "#/components/responses/Faults"}
        default: {$ref: "#/components/responses/Error"}
    put:
      operationId: replaceFaults
      summary: Replaces the faults.
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/Faults"}}
          application/yaml: {schema: {$ref: "#/components/schemas/Faults"}}
      responses:
        "200": {$ref: "#/components/responses/Faults"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: clearFaults
      summary: Removes every fault.
      responses:
        "200": {$ref: "#/components/responses/Faults"}
        default: {$ref: "#/components/responses/Error"}

  /v1/objects/{bucket}:
    parameters:
      - $ref: "#/components/parameters/bucket"
    get:
      operationId: listObjects
      summary: The keys in a bucket.
      responses:
        "200":
          description: The keys.
          content:
            application/json:
              schema:
                type: object
                required: [keys]
                properties:
                  keys: {type: array, items: {type: string}}
        default: {$ref: "#/components/responses/Error"}

  /v1/presigned/{bucket}/{key}:
    parameters:
      - $ref: "#/components/parameters/bucket"
      - $ref: "#/components/parameters/key"
    get:
      operationId: presignObject
      summary: A signed URL under S3's real name that reads the object.
      responses:
        "200":
          description: The URL.
          content:
            application/json:
              schema:
                type: object
                required: [url]
                properties:
                  url: {type: string}
        default: {$ref: "#/components/responses/Error"}

  /v1/objects/{bucket}/{key}:
    parameters:
      - $ref: "#/components/parameters/bucket"
      - $ref: "#/components/parameters/key"
    get:
      operationId: getObject
      summary: An object's content.
      responses:
        "200":
          description: The content.
          content: {application/octet-stream: {schema: {type: string, format: binary}}}
        default: {$ref: "#/components/responses/Error"}
    put:
      operationId: putObject
      summary: Stores an object, and makes its bucket when there is none.
      requestBody:
        content: {application/octet-stream: {schema: {type: string, format: binary}}}
      responses:
        "204": {description: It is stored.}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteObject
      summary: Deletes an object.
      responses:
        "204": {description: It is deleted.}
        default: {$ref: "#/components/responses/Error"}

components:
  securitySchemes:
    token: {type: http, scheme: bearer}

  parameters:
    after:
      {name: after, in: query, description: Only entries with a higher `seq`., schema: {type: integer, format: int64, minimum: 0, default: 0}}
    limit:
      {name: limit, in: query, description: The most entries on the page., schema: {type: integer, minimum: 1, maximum: 10000, default: 1000}}
    follow:
      {name: follow, in: query, description: Go on until the lab ends or is reset., schema: {type: boolean, default: false}}
    since:
      {name: since, in: query, description: "Only the entries from this place on: a checkpoint's name or number, an RFC 3339 time, or a duration ago. An unknown or ambiguous checkpoint is a 400.", schema: {type: string}}
    client:
      {name: client, in: query, description: "Only what may have come from the host with this name, or with these addresses joined by commas.", schema: {type: string}}
    kind:
      {name: kind, in: query, description: "Only these kinds, joined by commas.", schema: {type: string}}
    route:
      {name: route, in: query, description: Only attempts on this route., schema: {type: string, enum: [proxy, direct]}}
    host:
      {name: host, in: query, description: Only attempts and look-ups that match this host pattern., schema: {type: string}}
    outcome:
      {name: outcome, in: query, description: Only attempts with this outcome., schema: {type: string}}
    name:
      {name: name, in: query, description: A label by which `since` can name the checkpoint., schema: {type: string, maxLength: 200}}
    bucket:
      {name: bucket, in: path, required: true, schema: {type: string}}
    key:
      {name: key, in: path, required: true, description: Its slashes may be encoded or not., schema: {type: string}}

  requestBodies:
    Keys:
      description: Scenario keys, up to 16 MiB. They may name no file.
      content:
        application/json: {schema: {type: object}}
        application/yaml: {schema: {type: object}}

  responses:
    Error:
      description: >-
        400 for a mistake in the request, 401 without the token, 404, 405, 413 for a body that is
        too large, 503 when the lab is failing, 507 when an object cannot be stored.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error: {type: string, description: The cause and the next step.}
    Health:
      description: The lab is ready.
      content:
        application/json:
          schema:
            type: object
            required: [status]
            properties:
              status: {type: string, enum: [ok]}
              placement: {type: string, enum: [standalone, container, pod]}
              capturing: {type: boolean}
              blindSpots: {type: array, items: {type: string}}
              proxy: {type: string, nullable: true, description: Its URL without credentials.}
              dns: {type: string, description: Its address and port.}
              journal: {$ref: "#/components/schemas/JournalId"}
              time: {type: string, format: date-time, description: By the lab's clock.}
              last: {type: integer, format: int64}
    Certificate:
      description: One certificate.
      content: {application/x-pem-file: {schema: {type: string}}}
    Verdict:
      description: As in `verdict.json`. The status is 200 whether it passed or not.
      content:
        application/json:
          schema:
            type: object
            required: [v, passed, findings]
            properties:
              v: {type: integer}
              passed: {type: boolean}
              findings: {type: array, items: {type: object}}
    Metadata:
      description: The keys that are set.
      content: {application/json: {schema: {type: object}}}
    Faults:
      description: The faults in force.
      content: {application/json: {schema: {$ref: "#/components/schemas/Faults"}}}

  schemas:
    JournalId:
      type: string
      description: Changes with each restart and reset. After a reset, `seq` starts again at 1.
    Faults: {type: array, items: {type: object}}
    Entry:
      type: object
      description: A line of `journal.jsonl`.
      required: [v, seq, time, kind]
      properties:
        v: {type: integer}
        seq: {type: integer, format: int64}
        time: {type: string, format: date-time}
        kind: {type: string}
