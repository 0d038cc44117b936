import { dirname, join } from 'node:path';
import { app, dialog, type BrowserWindow, type FileFilter } from 'electron';

const ALL_FILES: FileFilter = { name: 'All files', extensions: ['*'] };

/** The only source of paths that the window reads or writes. Each gives `undefined` when dismissed. */
export class FileDialogs {
  readonly #window: BrowserWindow;
  #folder = app.getPath('home');

  constructor(window: BrowserWindow) {
    this.#window = window;
  }

  async open(title: string, filter?: FileFilter): Promise<string | undefined> {
    const { canceled, filePaths } = await dialog.showOpenDialog(this.#window, {
      title,
      defaultPath: this.#folder,
      filters: filter && [filter, ALL_FILES],
      // Credentials and kubeconfigs usually lie in hidden folders.
      properties: filter ? ['openFile'] : ['openFile', 'showHiddenFiles'],
    });
    return this.#remember(canceled ? undefined : filePaths[0]);
  }

  async openFolder(title: string): Promise<string | undefined> {
    const { canceled, filePaths } = await dialog.showOpenDialog(this.#window, {
      title,
      defaultPath: this.#folder,
      properties: ['openDirectory', 'createDirectory'],
    });
    return this.#remember(canceled ? undefined : filePaths[0]);
  }

  async save(
    title: string,
    fileName: string,
    write: (path: string) => Promise<void> | void,
  ): Promise<string | undefined> {
    const { canceled, filePath } = await dialog.showSaveDialog(this.#window, {
      title,
      defaultPath: join(this.#folder, fileName),
      properties: ['createDirectory', 'showOverwriteConfirmation'],
    });
    const path = this.#remember(canceled ? undefined : filePath);
    if (path !== undefined) await write(path);
    return path;
  }

  #remember(path: string | undefined): string | undefined {
    if (path) this.#folder = dirname(path);
    return path;
  }
}
