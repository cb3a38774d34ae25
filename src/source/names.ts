/**
 * A path as text, from its bytes in Latin-1, which is one character a byte.
 * A name that is not UTF-8 keeps each high byte in hexadecimal after U+FFFD, so that no two files get one path.
 */
export function pathOf(bytes: string): string {
  if (!/[\x80-\xff]/.test(bytes)) return bytes;
  const nameOf = (name: string): string => {
    const text = Buffer.from(name, "latin1").toString();
    return text.includes("\uFFFD")
      ? name.replace(/[\x80-\xff]/g, (it) => `\uFFFD${it.charCodeAt(0).toString(16)}`)
      : text;
  };
  return bytes.split("/").map(nameOf).join("/");
}
