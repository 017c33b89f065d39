"""A chat that tells of each message in three ways."""

import asyncio

from fastapi import FastAPI, Request, WebSocket
from fastapi.responses import StreamingResponse

SCENARIOS = {"default": "An empty room."}


def create(scenario, clock):
    app, listeners = FastAPI(), set()
    app.data = {"messages": []}

    async def messages():
        listeners.add(queue := asyncio.Queue())
        try:
            while True:
                yield await queue.get()
        finally:
            listeners.discard(queue)

    def say(text):
        app.data["messages"].append({"text": text})
        for queue in listeners:
            queue.put_nowait(text)

    @app.websocket("/api/socket")
    async def socket(connection: WebSocket):
        async def relay():
            async for text in messages():
                await connection.send_text(text)

        await connection.accept("chat")
        relaying = asyncio.create_task(relay())
        async for text in connection.iter_text():
            say(text)
        relaying.cancel()

    @app.get("/api/events")
    def events():
        lines = (f"event: said\ndata: {text}\n\n" async for text in messages())
        return StreamingResponse(lines, media_type="text/event-stream")

    @app.get("/api/poll")
    async def poll():
        return await anext(messages())

    @app.post("/api/spell")
    async def spell(request: Request):
        async def letters(word):
            for letter in word:
                yield f"data: {letter}\n\n"
                await clock.sleep(0.6)

        word = (await request.body()).decode()
        return StreamingResponse(letters(word), media_type="text/event-stream")

    return app
