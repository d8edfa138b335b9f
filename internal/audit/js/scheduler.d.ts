// TypeScript's DOM library lacks it.
declare const scheduler: { postTask(task: () => void, options: { delay: number }): Promise<void> };
