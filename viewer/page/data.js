// Reads what orchestrator/web/report/page.c put in the page.

/** @returns {any} */
export function pageData() {
    return JSON.parse(document.getElementById("data")?.textContent ?? "null");
}

/** @param {number} index */
export async function pageBlob(index) {
    const text = atob(document.getElementById(`blob-${index}`)?.textContent ?? "");
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) {
        bytes[at] = text.charCodeAt(at);
    }
    const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Uint8Array(await new Response(inflated).arrayBuffer());
}
