openapi: 3.0.3
info:
  title: fixvenue
  version: "1"
  description: |
    The API of a gateway's admin port. Any gateway answers for the whole venue.

    Every call needs `Authorization: Bearer TOKEN`. A compliance token may only read. A change is answered once it is
    durable, and the journal records the token's name and the reason. Prices, quantities and IDs are decimal strings, and
    times are RFC 3339. A name in a path is percent-encoded, as in `EUR%2FUSD`.

    Calls tagged `live` are meant to be polled, and may be a second or two old.
servers: [{url: /api/v1}]
security: [{token: []}]

paths:
  /status:
    get:
      summary: Every node's role, position and lag, and what is amiss
      tags: [live]
      parameters:
        - {name: verify, in: query, schema: {type: boolean}, description: "Compare state hashes now. Otherwise they are up to a minute old, since hashing reads the whole book."}
      responses:
        "200": {description: The cluster., content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}}
        default: &failed {$ref: "#/components/responses/Failure"}
  /rotate:
    post:
      summary: Make a standby engine active
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                shard: {type: integer, description: By default every shard in turn.}
                to: {type: string, description: A node's name. By default the standby that lags least.}
                reason: &reason {$ref: "#/components/schemas/Reason"}
      responses: &done
        "200": {$ref: "#/components/responses/Done"}
        default: *failed
  /cutovers:
    get:
      summary: The latest rotations and failovers, newest first
      tags: [live]
      responses:
        "200": {description: The cutovers., content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Cutover"}}}}}
        default: *failed
  /alerts:
    get:
      summary: What needs attention now, the gravest first
      tags: [live]
      responses:
        "200": {description: The alerts., content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Alert"}}}}}
        default: *failed
  /stats:
    get:
      summary: Throughput and latency over all gateways, for each of the last 300 seconds, oldest first
      tags: [live]
      parameters:
        - {name: since, in: query, schema: {type: string, format: date-time}, description: Only the seconds after this.}
      responses:
        "200": {description: The seconds., content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Second"}}}}}
        default: *failed

  /sessions:
    get:
      summary: Every session, by CompID
      tags: [live]
      responses:
        "200": {description: The sessions., content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Session"}}}}}
        default: *failed
    post:
      summary: Add a session
      description: "`terms` needs `comp_id` and `version`, and is checked as the file is."
      requestBody: &sessionChange
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                terms: {$ref: "#/components/schemas/Keys"}
                password: {type: string, format: password, description: Only its hash is kept. `terms.password_hash` may be given instead.}
                reason: *reason
            example: {terms: {comp_id: BROKER4, version: FIX.4.4, firm: ACME}, reason: onboarding}
      responses: *done
  /sessions/{comp_id}:
    parameters: &compID [{name: comp_id, in: path, required: true, schema: {type: string}}]
    patch:
      summary: Change a session's terms or password
      description: |
        A member that is logged on is logged out, unless only the password changes. In `terms`, `""` removes a key, and
        `null` takes back an earlier change. Throttles are changed under `/limits`.
      requestBody: *sessionChange
      responses: *done
    delete:
      summary: Remove a session that an operator added, and cancel its orders
      parameters: [&because {name: reason, in: query, schema: *reason}]
      responses: *done
  /sessions/{comp_id}/disable:
    parameters: *compID
    post: {summary: Log a session out and refuse its logons, requestBody: &why {$ref: "#/components/requestBodies/Why"}, responses: *done}
  /sessions/{comp_id}/enable:
    parameters: *compID
    post: {summary: Let a disabled session log on, requestBody: *why, responses: *done}
  /sessions/{comp_id}/logout:
    parameters: *compID
    post: {summary: Answer a session's requests in flight and log it out, requestBody: *why, responses: *done}
  /sessions/{comp_id}/numbers:
    parameters: *compID
    post:
      summary: Set the next sequence numbers of a session that is logged out
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                next_in: {type: integer, minimum: 1, description: From the member. By default unchanged.}
                next_out: {type: integer, minimum: 1, description: To the member. By default unchanged.}
                reason: *reason
      responses: *done
  /sessions/{comp_id}/kill:
    parameters: *compID
    post: {summary: Cancel a session's orders and refuse its new ones, requestBody: *why, responses: *done}
  /sessions/{comp_id}/release:
    parameters: *compID
    post: {summary: Release a session's kill switch, requestBody: *why, responses: *done}
  /firms/{firm}/kill:
    parameters: &firm [{name: firm, in: path, required: true, schema: {type: string}}]
    post: {summary: Cancel a firm's orders and refuse its new ones, requestBody: *why, responses: *done}
  /firms/{firm}/release:
    parameters: *firm
    post: {summary: Release a firm's kill switch, requestBody: *why, responses: *done}

  /limits:
    get:
      summary: Every limit and breaker, with its use on this gateway
      responses: &limits
        "200": {description: The limits., content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Limit"}}}}}
        default: *failed
  /limits/{name}:
    parameters:
      - {name: name, in: path, required: true, schema: {type: string}, description: "Such as `session/BROKER1/orders`. Its slashes need no encoding."}
      - *because
    put:
      summary: Replace a limit, or force a breaker, on every gateway
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              description: One of rate, max and mode, according to the kind of limit.
              properties:
                rate: {$ref: "#/components/schemas/Rate"}
                max: {type: integer}
                mode: &mode {type: string, enum: [auto, open, closed]}
                reason: *reason
      responses: *limits
    delete:
      summary: Go back to the configured limit
      responses: *limits

  /market:
    get:
      summary: The venue's state, its instruments and its kill switches
      tags: [live]
      responses:
        "200": {description: The market., content: {application/json: {schema: {$ref: "#/components/schemas/Market"}}}}
        default: *failed
  /market/state:
    post:
      summary: Halt the whole venue, let it take only cancels, or resume it
      description: An instrument that was halted by itself stays so when the venue resumes.
      requestBody: &state
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [state]
              properties:
                state: {type: string, enum: [open, cancel_only, halted]}
                reason: *reason
      responses: *done
  /instruments:
    get:
      summary: Every instrument, by symbol
      tags: [live]
      responses:
        "200": {description: The instruments., content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Instrument"}}}}}
        default: *failed
    post:
      summary: List an instrument
      description: "`terms` needs `symbol`, `tick` and `lot`, and is checked as the file is."
      requestBody: &instrumentChange
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [terms]
              properties:
                terms: {$ref: "#/components/schemas/Keys"}
                reason: *reason
            example: {terms: {symbol: NVDA, tick: "0.01", lot: "1", collar: 5%}}
      responses: *done
  /instruments/{symbol}:
    parameters: &symbol [{name: symbol, in: path, required: true, schema: {type: string}}]
    patch:
      summary: Change an instrument's tick, lot or rules
      description: In `terms`, `""` or `null` removes a key.
      requestBody: *instrumentChange
      responses: *done
  /instruments/{symbol}/state:
    parameters: *symbol
    post: {summary: "Halt an instrument, let it take only cancels, or resume it", requestBody: *state, responses: *done}
  /instruments/{symbol}/book:
    parameters: *symbol
    get:
      summary: An instrument's best 20 levels on each side, and its latest trades
      tags: [live]
      responses:
        "200": {description: The book., content: {application/json: {schema: {$ref: "#/components/schemas/Book"}}}}
        default: *failed
  /trades/{trade_id}/bust:
    parameters: [{name: trade_id, in: path, required: true, schema: {type: string}}]
    post: {summary: Cancel a trade and tell both sides, requestBody: *why, responses: *done}

  /messages:
    get:
      summary: Search the journal's FIX messages, newest first
      parameters:
        - {name: session, in: query, schema: {type: string}}
        - {name: from, in: query, schema: {type: string, format: date-time}}
        - {name: to, in: query, schema: {type: string, format: date-time}}
        - {name: type, in: query, schema: {type: string}, description: MsgType (35).}
        - {name: id, in: query, schema: {type: string}, description: "A ClOrdID, OrigClOrdID or OrderID."}
        - {name: symbol, in: query, schema: {type: string}}
        - {name: text, in: query, schema: {type: string}, description: Found anywhere in the message.}
        - {name: limit, in: query, schema: {type: integer, minimum: 1}, description: "For JSON, 100 by default and at most 1000. For CSV, none by default."}
        - &format {name: format, in: query, schema: {type: string, enum: [json, csv]}}
        - &partial {name: partial, in: query, schema: {type: boolean}, description: Make do without history that has been pruned.}
      responses:
        "200":
          description: The messages.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [messages, more]
                properties:
                  messages: {type: array, items: {$ref: "#/components/schemas/Message"}}
                  more: {type: boolean, description: Older ones match too.}
            text/csv: {schema: {type: string}}
        default: *failed
  /orders/{id}/timeline:
    parameters: [{name: id, in: path, required: true, schema: {type: string}, description: An OrderID or a ClOrdID.}]
    get:
      summary: An order's life, oldest step first
      parameters:
        - {name: session, in: query, schema: {type: string}, description: "Whose ClOrdID it is, if several have used it."}
        - *format
        - *partial
      responses:
        "200":
          description: The steps.
          content:
            application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Step"}}}
            text/csv: {schema: {type: string}}
        default: *failed

  /whoami:
    get:
      summary: The token's name and role
      tags: [live]
      responses:
        "200": {description: The caller., content: {application/json: {schema: {$ref: "#/components/schemas/Caller"}}}}
        default: *failed
  /signin:
    post:
      summary: Exchange a sign-in link's token, or any other, for a pass
      description: |
        A link's token lasts 15 minutes, and is good for this call alone. A pass works as the token that it comes from,
        on any gateway, for 7 days or until that token changes. Either role may call this, and a pass renews itself so.
      responses:
        "200":
          description: The pass.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [token, expires]
                properties: {token: {type: string}, expires: &time {type: string, format: date-time}}
        default: *failed
  /openapi.yaml:
    get:
      summary: This file
      responses:
        "200": {description: The file., content: {application/yaml: {}}}
        default: *failed

components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  requestBodies:
    Why:
      content: {application/json: {schema: {type: object, additionalProperties: false, properties: {reason: *reason}}}}
  responses:
    Done:
      description: The change is durable.
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [message]
            properties:
              message: {type: string, description: "What was done, for a person to read."}
              canceled: {type: integer, description: How many orders it canceled.}
              steps: {type: array, items: {type: string}, description: Of a rotation.}
    Failure:
      description: |
        400 for a mistake in the request; 401 without a good token; 403 for a compliance token's change, a cross-site
        request, or plain HTTP off loopback; 404 for an unknown name; 409 when the venue's state forbids the change; 429,
        with `Retry-After`, for too many calls; 503 when the venue cannot answer, and a change may or may not have been made.
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [error]
            properties: {error: {type: string, description: "The cause, and after a semicolon the fix."}}
  schemas:
    Reason: {type: string, maxLength: 500, description: "Why, for the journal."}
    Keys:
      type: object
      description: Keys of a session or an instrument, as in the configuration file.
      additionalProperties: true
    Caller:
      type: object
      additionalProperties: false
      required: [name, role]
      properties: {name: {type: string}, role: {type: string, enum: [operator, compliance]}}
    Status:
      type: object
      additionalProperties: false
      required: [comp_id, shards, gateways, engines, problems]
      properties:
        comp_id: {type: string}
        shards:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [shard, active, epoch, hashes]
            properties:
              shard: {type: integer}
              active: {type: string, description: The active engine's name; empty if none answers.}
              epoch: {type: integer}
              hashes: {type: string, enum: [agree, differ, unknown], description: Of the engines that have one. It takes two.}
              hashed_at: *time
              hashed_seq: {type: integer}
        gateways:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [node, role, address, sessions]
            properties:
              node: {type: string}
              role: {type: string, enum: [gateway, silent]}
              address: {type: string, description: Of its FIX port.}
              sessions: {type: array, items: {type: string}, description: Those logged on to it.}
        engines:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [node, shard, role, epoch, seq, lag, lag_ms, state_hash]
            properties:
              node: {type: string}
              shard: {type: integer}
              role: {type: string, enum: [active, standby, silent]}
              epoch: {type: integer}
              seq: {type: integer, description: The last command that it has applied.}
              lag: {type: integer, description: In commands.}
              lag_ms: {type: number, description: How long it took to catch up when the hashes were compared.}
              state_hash: {type: string, description: At the shard's `hashed_seq`; empty if it did not catch up in time.}
        problems: {type: array, items: {type: string}}
    Cutover:
      type: object
      additionalProperties: false
      required: [time, shard, epoch, from, to, kind, gap_ms]
      properties:
        time: *time
        shard: {type: integer}
        epoch: {type: integer}
        from: {type: string}
        to: {type: string}
        kind: {type: string, enum: [rotation, failover, start]}
        gap_ms: {type: number, description: How long the shard's events waited.}
    Alert:
      type: object
      additionalProperties: false
      required: [severity, subject, text]
      properties:
        severity: {type: string, enum: [critical, warning]}
        subject: {type: string}
        text: {type: string}
        node: {type: string, description: "The gateway that raised it, if it is one's own."}
    Second:
      type: object
      additionalProperties: false
      required: [time, requests, reports, trades, rejects, throttled, p50_ms, p99_ms]
      properties:
        time: *time
        requests: {type: number}
        reports: {type: number}
        trades: {type: number}
        rejects: {type: number}
        throttled: {type: number}
        p50_ms: {type: number, description: "From a request's arrival to its answer, on the slowest gateway; 0 if there were none."}
        p99_ms: {type: number}
    Session:
      type: object
      additionalProperties: false
      required: [comp_id, firm, version, role, timestamps, cancel_on_disconnect, self_trade, password, source, changed, state, killed, next_in, next_out, breaker, limits]
      properties:
        comp_id: {type: string}
        firm: {type: string}
        version: {type: string, enum: [FIX.4.2, FIX.4.4, FIX.5.0SP2]}
        role: {type: string, enum: [trading, drop_copy, market_data]}
        certificate_name: {type: string}
        allow: {type: array, items: {type: string}}
        timestamps: {type: string}
        cancel_on_disconnect: {type: boolean}
        disconnect_grace: {type: string}
        self_trade: {type: string}
        max_open_orders: {type: integer}
        password: {type: boolean, description: Whether it has one.}
        source: {type: string, enum: [file, operator]}
        changed: {type: array, items: {type: string}, description: The keys that operators have changed since.}
        problem: {type: string, description: "Why it cannot log on to this gateway, if its terms no longer pass the checks."}
        state: {type: string, enum: [logged_on, logged_out, disabled]}
        killed: {type: boolean, description: By its own kill switch or its firm's.}
        gateway: {type: string, description: While it is logged on.}
        address: {type: string, description: "The member's, while it is logged on."}
        next_in: {type: integer}
        next_out: {type: integer}
        breaker: &breaker {type: string, enum: [closed, open, half_open]}
        limits: {type: array, items: {$ref: "#/components/schemas/Limit"}, description: "Its orders, cancels, queries, in_flight and breaker."}
    Limit:
      type: object
      additionalProperties: false
      required: [name, scope, limit, changed, used, refused, warnings]
      properties:
        name: {type: string}
        scope: {type: string, enum: [gateway, shard, firm, session]}
        owner: {type: string}
        limit: {type: string}
        rate: {$ref: "#/components/schemas/Rate"}
        max: {type: integer}
        mode: *mode
        changed: {type: boolean, description: By an operator.}
        used: {type: number, description: From 0 to 1.}
        refused: {type: integer}
        warnings: {type: integer}
        breaker: *breaker
        trips: {type: integer}
        recoveries: {type: integer}
    Rate:
      type: object
      additionalProperties: false
      required: [rate]
      properties:
        algorithm: {type: string, enum: [token_bucket, leaky_bucket, sliding_window, fixed_window]}
        rate: {type: integer, description: A second.}
        burst: {type: integer}
        cells: {type: integer}
        queue: {type: integer}
        drain: {type: integer}
    Market:
      type: object
      additionalProperties: false
      required: [state, instruments, killed_sessions, killed_firms]
      properties:
        state: &trading {type: string, enum: [open, cancel_only, halted, closed]}
        instruments: {type: array, items: {$ref: "#/components/schemas/Instrument"}}
        killed_sessions: {type: array, items: {type: string}}
        killed_firms: {type: array, items: {type: string}}
    Instrument:
      type: object
      additionalProperties: false
      required: [symbol, tick, lot, shard, state]
      properties:
        symbol: {type: string}
        tick: {type: string}
        lot: {type: string}
        shard: {type: integer}
        collar: {type: string, example: 5%}
        reference_price: {type: string}
        max_quantity: {type: string}
        max_value: {type: string}
        auto_halt:
          type: object
          additionalProperties: false
          properties: {move: {type: string}, within: {type: string}, for: {type: string}}
        state: *trading
    Book:
      type: object
      additionalProperties: false
      required: [symbol, bids, asks, trades]
      properties:
        symbol: {type: string}
        bids: &levels
          type: array
          description: Best first. Hidden quantity is left out.
          items:
            type: object
            additionalProperties: false
            required: [price, quantity, orders]
            properties: {price: {type: string}, quantity: {type: string}, orders: {type: integer}}
        asks: *levels
        trades:
          type: array
          description: Newest first.
          items:
            type: object
            additionalProperties: false
            required: [trade_id, time, price, quantity, side]
            properties:
              trade_id: {type: string}
              time: *time
              price: {type: string}
              quantity: {type: string}
              side: {type: string, enum: [buy, sell], description: The taker's.}
              busted: {type: boolean}
    Message:
      type: object
      additionalProperties: false
      required: [time, session, direction, seq, type, name, text, fields]
      properties:
        time: *time
        session: {type: string}
        direction: {type: string, enum: [in, out]}
        note: {type: string, description: "What is unusual about it, such as resent or garbled."}
        seq: {type: integer, description: MsgSeqNum (34).}
        type: {type: string, description: MsgType (35).}
        name: {type: string, example: NewOrderSingle}
        text: {type: string, description: "The message, with | for SOH."}
        fields:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [tag, value]
            properties: {tag: {type: integer}, name: {type: string}, value: {type: string}, meaning: {type: string}}
    Step:
      type: object
      additionalProperties: false
      required: [time, session, what, summary]
      properties:
        time: *time
        session: {type: string}
        what: {type: string, description: "Such as received, accepted, traded or sent."}
        summary: {type: string}
        order_id: {type: string}
        cl_ord_id: {type: string}
        message: {$ref: "#/components/schemas/Message"}
