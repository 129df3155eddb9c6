// Tacit's plugin for OpenCode. `tacit install` replaces this file, and `tacit uninstall` removes it.
//
// OpenCode has no hook commands, so this runs `tacit hook` and passes its answers on. An exception
// here would fail the user's prompt, so every handler catches them all and has a time limit.
import { spawn } from "node:child_process"
import { accessSync, constants } from "node:fs"
import { homedir } from "node:os"
import { delimiter, join, resolve } from "node:path"

const installed = ""

// Only a backstop: the hook gives up sooner by itself.
const limitMs = 3000

// Other tools are spared the cost of a process.
const watchedTools = ["bash", "edit", "multiedit", "write", "apply_patch", "question", "task"]

// findTacit looks where Tacit was installed, and then where it would be in another home.
function findTacit() {
  const name = process.platform === "win32" ? "tacit.exe" : "tacit"
  const folders = [join(process.env.TACIT_HOME || join(homedir(), ".local"), "bin"), ...(process.env.PATH ?? "").split(delimiter)]
  const candidates = folders.filter((folder) => folder === resolve(folder)).map((folder) => join(folder, name))
  return [...(installed ? [resolve(homedir(), installed)] : []), ...candidates].find((path) => {
    try {
      accessSync(path, constants.X_OK)
      return true
    } catch {
      return false
    }
  })
}

// runHook resolves to the hook's answer, which is empty if anything went wrong.
function runHook(tacit, payload) {
  return new Promise((done) => {
    const child = spawn(tacit, ["hook", "--agent", "opencode"], {
      stdio: ["pipe", "pipe", "ignore"], timeout: limitMs, killSignal: "SIGKILL", windowsHide: true,
    })
    let printed = ""
    child.on("error", () => done(""))
    child.on("close", () => done(printed))
    child.stdout.setEncoding("utf8").on("data", (text) => (printed += text))
    child.stdin.on("error", () => {}).end(JSON.stringify(payload))
  }).then((printed) => JSON.parse(printed) ?? {}).catch(() => ({}))
}

// inTime resolves when work does, or fails, or has had its time.
function inTime(work) {
  let timer
  const late = new Promise((done) => (timer = setTimeout(done, limitMs)))
  return Promise.race([work, late]).catch(() => {}).finally(() => clearTimeout(timer))
}

const safely = (handler) => async (input, output) => {
  try {
    await handler(input, output)
  } catch {}
}

export const Tacit = async ({ client, directory }) => {
  // The user's copy of this file and a project's may both be loaded. The first does the work.
  const served = (globalThis[Symbol.for("tacit.directories")] ??= new Set())
  const tacit = findTacit()
  if (!tacit || served.has(directory)) return {}
  served.add(directory)

  const sessions = new Map()
  const created = new Map() // the parents of the sessions that began in this process

  // A subagent's session belongs to the root session that a person or a script started.
  async function sessionOf(id) {
    if (sessions.has(id)) return sessions.get(id)
    const parentID = created.has(id) ? created.get(id) : (await client.session.get({ path: { id } })).data.parentID
    const session = { id, context: [], queue: Promise.resolve() }
    session.root = parentID ? (await sessionOf(parentID)).root : session
    if (!sessions.has(id)) sessions.set(id, session)
    return sessions.get(id)
  }

  // tell runs the hook after the session's earlier ones, and keeps its context until that can be passed on.
  function tell(session, event, fields) {
    const { root } = session
    const payload = {
      hook_event_name: event, session_id: root.id, subagent_id: session === root ? undefined : session.id,
      turn_id: root.turn, cwd: directory, argv: process.argv.slice(1, 3), time: Date.now(), ...fields,
    }
    root.queue = root.queue.then(safely(async () => {
      const answer = await inTime(runHook(tacit, payload))
      if (answer.context) session.context.push(answer.context)
      if (answer.notice) client.tui.showToast({ body: { message: answer.notice, variant: "info" } }).catch(() => {})
    }))
    return root.queue
  }

  const takeContext = (id) => sessions.get(id)?.context.splice(0).join("\n")

  async function tellPrompt(id, { message, parts }) {
    const session = await sessionOf(id)
    if (session === session.root) {
      if (!session.turn) tell(session, "start", { created: created.has(id) })
      if (!session.busy) session.turn = message.id // a prompt that is typed meanwhile joins the running turn
      session.unanswered = true
    }
    await tell(session, "prompt", { parts: parts.map(({ type, text, synthetic, ignored }) => ({ type, text, synthetic, ignored })) })
  }

  return {
    config: safely((config) => {
      config.mcp ??= {}
      config.mcp.tacit ??= { type: "local", command: [tacit, "mcp"] }
    }),

    "chat.message": safely(async ({ sessionID }, output) => {
      await inTime(tellPrompt(sessionID, output))
      const text = takeContext(sessionID)
      // Parts are sorted by their ids.
      if (text) output.parts.push({ id: output.parts.at(-1).id + "t", sessionID, messageID: output.message.id, type: "text", text, synthetic: true })
    }),

    "tool.execute.after": safely(async ({ tool, sessionID, callID, args }, result) => {
      const session = sessions.get(sessionID)
      if (!session || typeof result?.output !== "string") return
      if (watchedTools.includes(tool)) {
        const { exit, output, answers, sessionId } = result.metadata ?? {}
        const state = { status: "completed", input: args, output: result.output, metadata: { exit, output, answers, sessionId } }
        await inTime(tell(session, "tool", { call: { tool, callID, state } }))
      }
      const text = takeContext(sessionID)
      if (text) result.output += "\n\n" + text
    }),

    "experimental.text.complete": safely(({ sessionID }, { text }) => {
      const session = sessions.get(sessionID)
      if (session?.unanswered) session.reply = text
    }),

    // OpenCode does not wait for this handler. It does wait for dispose, which waits for the queue.
    event: safely(({ event: { type, properties } }) => {
      if (type === "session.created") created.set(properties.info.id, properties.info.parentID)
      const session = sessions.get(properties?.sessionID)
      if (!session?.turn) return
      switch (type) {
        case "session.status":
          session.busy = properties.status.type !== "idle"
          break
        case "session.compacted":
          tell(session, "compacted")
          session.reply = undefined // it was the summary
          break
        case "session.idle":
          tell(session, "stop", { reply: session.reply })
          session.unanswered = session.reply = undefined
      }
    }),

    dispose: safely(async () => {
      served.delete(directory)
      await inTime(Promise.all([...sessions.values()].filter((session) => session.turn).map((session) => tell(session, "end"))))
    }),
  }
}
