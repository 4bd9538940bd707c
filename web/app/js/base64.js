// Bytes as Base64, and back.

/** `btoa` takes a string, which is made in pieces of so many bytes. */
const PIECE = 8192;

/** @param {Uint8Array} bytes */
export function base64Of(bytes) {
  let text = "";
  for (let start = 0; start < bytes.length; start += PIECE)
    text += String.fromCharCode(...bytes.subarray(start, start + PIECE));
  return btoa(text);
}

/** @param {string} base64 */
export function bytesOf(base64) {
  const text = atob(base64);
  // `Uint8Array.from` and fetching a data address both take several times as long.
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}
