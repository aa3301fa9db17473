// The part of the generated program.js that the page uses.

export default function init(options: { module_or_path: ArrayBuffer }): Promise<unknown>;
export function main(): void;
export function status(): { frames: number };
