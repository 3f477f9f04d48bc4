/** The core's limit on the size of a file. The build asks the module for it, so that it is known before that loads. */
declare const MAX_FILE_BYTES: number;
