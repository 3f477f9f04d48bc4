/** The second click of a double click would land on whatever the first has put under the pointer. */
export const isSecondClick = (event: MouseEvent): boolean => event.detail === 2;

/** A click handler that acts once on a double click. */
export const once =
  (act: () => void) =>
  (event: MouseEvent): void => {
    if (!isSecondClick(event)) act();
  };
